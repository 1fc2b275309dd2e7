"""`gapwatch check`: test the installation, and validate a site file."""

import sys
from collections.abc import Iterator
from importlib.metadata import version
from typing import TYPE_CHECKING

import typer

from console.cli.options import SitePath
from engine.errors import InputError

if TYPE_CHECKING:
    from engine.site import Site
    from engine.site.feeds import Feed


def check(site_path: SitePath = None) -> None:
    """Test the installation, and validate a site file."""
    from console.cli import trials
    from engine.site import load_site

    site = load_site(site_path)
    typer.echo(f"Gapwatch {version('gapwatch')}, Python {sys.version.split()[0]}")
    gap, carrier = site.gap, site.carrier
    typer.echo(
        f"ok      site: {site.name}; {carrier.name} to {carrier.side}, gap {gap.at_rest_m:g} m, limit {gap.limit_m:g} m"
    )
    for line in connections(site):
        typer.echo(f"note    {line}")
    failed = []
    for trial in (*trials.TESTS, trials.sound):
        try:
            typer.echo(f"{'ok' if trial in trials.TESTS else 'note':<8}{trial.__name__}: {trial()}")
        except Exception as error:  # a broken library may raise anything
            typer.echo(f"FAILED  {trial.__name__}: {error}")
            failed.append(f"{trial.__name__}: {error}")
    if failed:
        raise InputError(f"the installation is faulty; {failed[0]}")


def connections(site: "Site") -> Iterator[str]:
    """What a live watch would open, for whoever sets the firewall."""
    for feed in site.feeds:
        yield f"{feed.name}: {_connection(feed)}"
    for title, server in (("Modbus", site.outputs.modbus), ("OPC UA", site.outputs.opcua)):
        if server:
            yield f"{title}: serves TCP port {server.port} {_reach(server.address)}"


def _connection(feed: "Feed") -> str:
    from engine.site.feeds import QUALISYS_PORT

    sender = f", from {feed.sender} only" if feed.sender else ""
    match feed.transport:
        case "udp":
            return f"listens to UDP port {feed.port} {_reach(feed.address)}{sender}"
        case "multicast":
            return f"listens to UDP port {feed.port} of the group {feed.address} {_reach(feed.interface)}{sender}"
        case "serial":
            return f"reads {feed.device} at {feed.baud} baud, {feed.framing}"
    return f"connects to TCP port {feed.port or QUALISYS_PORT} of {feed.address}"


def _reach(address: str) -> str:
    from ipaddress import ip_address

    if ip_address(address).is_unspecified:
        return "on every network"
    return f"on {address}" + " (this computer alone)" * ip_address(address).is_loopback
