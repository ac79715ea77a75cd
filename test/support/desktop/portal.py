"""A scripted ScreenCast portal, which shares the real PipeWire stream of ./frames.

script.json says how the next share goes: {"response": 0, "crop": [x, y, width, height], "version": 4}. Each method that
is called is appended to calls.log.
"""
import json
import os
import socket
import subprocess

from gi.repository import Gio, GLib

DESKTOP = '/org/freedesktop/portal/desktop'
SESSION = DESKTOP + '/session/1'
arguments = lambda *types: ''.join(f'<arg type="{kind}"/>' for kind in types)
method = lambda name, reply, *types: f'<method name="{name}">{arguments(*types)}<arg type="{reply}" direction="out"/></method>'
screen_cast, session = Gio.DBusNodeInfo.new_for_xml(f'''<node><interface name="org.freedesktop.portal.ScreenCast">
  {method('CreateSession', 'o', 'a{sv}')}{method('SelectSources', 'o', 'o', 'a{sv}')}
  {method('Start', 'o', 'o', 's', 'a{sv}')}{method('OpenPipeWireRemote', 'h', 'o', 'a{sv}')}
  <property name="version" type="u" access="read"/><property name="AvailableSourceTypes" type="u" access="read"/>
</interface><interface name="org.freedesktop.portal.Session"><method name="Close"/></interface></node>''').interfaces
streams = []
script = lambda: json.load(open('script.json'))


def start_stream(crop):
    streams.append(subprocess.Popen(['./frames', *map(str, crop)], stdout=subprocess.PIPE))
    return int(streams[-1].stdout.readline())


def on_call(bus, sender, path, interface, name, values, call):
    options = values.unpack()[-1] if name != 'Close' else {}
    with open('calls.log', 'a') as log:
        print(json.dumps({'name': name, **options}), file=log)
    if name == 'Close':
        while streams:
            streams.pop().kill()
        return call.return_value(None)
    if name == 'OpenPipeWireRemote':
        remote = socket.socket(socket.AF_UNIX)
        remote.connect(os.path.join(os.environ['XDG_RUNTIME_DIR'], 'pipewire-0'))
        return call.return_value_with_unix_fd_list(GLib.Variant('(h)', (0,)), Gio.UnixFDList.new_from_array([remote.detach()]))
    request = f"{DESKTOP}/request/{sender[1:].replace('.', '_')}/{options['handle_token']}"
    call.return_value(GLib.Variant('(o)', (request,)))
    code, results = 0, {'session_handle': GLib.Variant('s', SESSION)}
    if name == 'Start':
        code = script().get('response', 0)
        results = {} if code else {'streams': GLib.Variant('a(ua{sv})', [(start_stream(script().get('crop', [])), {})])}
    bus.emit_signal(sender, request, 'org.freedesktop.portal.Request', 'Response', GLib.Variant('(ua{sv})', (code, results)))


bus = Gio.bus_get_sync(Gio.BusType.SESSION)
bus.register_object(DESKTOP, screen_cast, on_call, lambda *about: GLib.Variant('u', {'AvailableSourceTypes': 3, 'version': 4, **script()}[about[4]]))
bus.register_object(SESSION, session, on_call)
Gio.bus_own_name_on_connection(bus, 'org.freedesktop.portal.Desktop', 0, lambda *_: print('ready', flush=True))
GLib.MainLoop().run()
