; The Windows installer, for all users. windows.py defines VERSION, BUNDLE, WORK, OUT, COMPRESSOR and KIBIBYTES.
; With /S it shows nothing, and exits with 2 if it installed nothing or only a part.
Unicode true
ManifestDPIAware true
RequestExecutionLevel admin
SetCompressor /SOLID ${COMPRESSOR}
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Gapwatch"
!define MUI_ICON "${WORK}/gapwatch.ico"
!define MUI_UNICON "${WORK}/gapwatch.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs Gapwatch ${VERSION}, in place of any other version. It needs no network.\
    $\r$\n$\r$\nYour sites, models and recordings are kept."
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Gapwatch will be removed. Your sites, models and recordings are kept."

Name "Gapwatch"
OutFile "${OUT}"
BrandingText "Gapwatch ${VERSION}"
InstallDir "$PROGRAMFILES64\Gapwatch"

Var Previous  ; the folder of the version that is installed, if any

!insertmacro MUI_PAGE_WELCOME
!define MUI_PAGE_CUSTOMFUNCTION_PRE SkipIfUpgrading
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse reason
    MessageBox MB_OK|MB_ICONSTOP "${reason}" /SD IDOK
    SetErrorLevel 2
    Quit
!macroend

; Windows lets nobody write to a program that is running
!macro RefuseIfRunning program
    ${If} ${FileExists} "$INSTDIR\${program}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${program}" a
        ${If} ${Errors}
            !insertmacro Refuse "Gapwatch is running. End its watch and close it, then try again."
        ${EndIf}
        FileClose $0
    ${EndIf}
!macroend

!macro Begin
    SetRegView 64
    SetShellVarContext all
    !insertmacro RefuseIfRunning gapwatch.exe
    !insertmacro RefuseIfRunning gapwatchw.exe
!macroend

Function .onInit
    ${IfNot} ${RunningX64}
    ${OrIfNot} ${AtLeastWin10}
        !insertmacro Refuse "Gapwatch needs 64-bit Windows 10 or later."
    ${EndIf}
    SetRegView 64
    ReadRegStr $Previous HKLM "${KEY}" InstallLocation
    ${If} $Previous != ""
    ${AndIf} ${FileExists} "$Previous\uninstall.exe"
        StrCpy $INSTDIR $Previous
    ${Else}
        StrCpy $Previous ""
    ${EndIf}
FunctionEnd

Function SkipIfUpgrading
    ${If} $Previous != ""
        Abort
    ${EndIf}
FunctionEnd

Section
    !insertmacro Begin
    ${If} $Previous != ""  ; a library left from the old version could be loaded in place of a new one
        ClearErrors
        ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR' $0
        ${If} ${Errors}
        ${OrIf} $0 != 0
            !insertmacro Refuse "The installed version could not be removed."
        ${EndIf}
    ${EndIf}

    ; First, so that an installation that is cut short can be removed
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKLM "${KEY}" DisplayName "Gapwatch"
    WriteRegStr HKLM "${KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKLM "${KEY}" DisplayIcon "$INSTDIR\gapwatchw.exe"
    WriteRegStr HKLM "${KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKLM "${KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKLM "${KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKLM "${KEY}" EstimatedSize ${KIBIBYTES}
    WriteRegDWORD HKLM "${KEY}" NoModify 1
    WriteRegDWORD HKLM "${KEY}" NoRepair 1

    File /r "${BUNDLE}\*"

    StrCpy $OUTDIR "%USERPROFILE%"  ; where the shortcuts start: users cannot save in the program's folder
    CreateShortcut "$SMPROGRAMS\Gapwatch.lnk" "$INSTDIR\gapwatchw.exe"
    CreateShortcut "$SMPROGRAMS\Gapwatch command line.lnk" "$SYSDIR\cmd.exe" '/k set "PATH=$INSTDIR;%PATH%"' \
        "$INSTDIR\gapwatch.exe"
SectionEnd

Section Uninstall
    !insertmacro Begin
    !include "${WORK}/removals.nsh"
    Delete "$SMPROGRAMS\Gapwatch.lnk"
    Delete "$SMPROGRAMS\Gapwatch command line.lnk"
    DeleteRegKey HKLM "${KEY}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
SectionEnd
