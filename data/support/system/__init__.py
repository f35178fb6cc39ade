"""Everything that differs between Linux, macOS and Windows. Importing it needs only the standard library."""

from data.support.system.files import (
    change_signature,
    is_device_file,
    is_out_of_resources,
    library_folders_in,
    python_in,
)
from data.support.system.load import cores, is_held_up, own_clock
from data.support.system.platform import CAN_FORK, IS_LINUX, IS_MACOS, IS_WINDOWS
from data.support.system.processes import (
    NeedsNewProcess,
    describe_exit,
    inherited_sockets,
    interrupt_main_thread,
    kill_family,
    leave_terminal,
    on_stop_signals,
    start_with_sockets,
    stop_own_family,
    was_killed_outright,
)

__all__ = [
    "CAN_FORK",
    "IS_LINUX",
    "IS_MACOS",
    "IS_WINDOWS",
    "NeedsNewProcess",
    "change_signature",
    "cores",
    "describe_exit",
    "inherited_sockets",
    "interrupt_main_thread",
    "is_device_file",
    "is_held_up",
    "is_out_of_resources",
    "kill_family",
    "leave_terminal",
    "library_folders_in",
    "on_stop_signals",
    "own_clock",
    "python_in",
    "start_with_sockets",
    "stop_own_family",
    "was_killed_outright",
]
