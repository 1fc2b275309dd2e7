"""In place of the usual hook, which takes all of torch with its compilers, tests and test programs."""

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs

module_collection_mode = "pyz+py"  # torch reads its own source as it loads
datas = collect_data_files("torch", includes=["bin/torch_shm_manager"])
binaries = [
    (source, folder)
    for source, folder in collect_dynamic_libs("torch", search_patterns=["*.dll", "*.so", "*.so.*"])
    if not source.endswith(("_test.so", "_custom_ops.so", "_with_compiler.so"))
]
bindepend_symlink_suppression = ["**/torch/lib/*.so*"]
