<?xml version="1.0"?>
<trace-query-result><node><schema name="time-profile"/>
<row><sample-time>1000</sample-time><thread id="1" fmt="§ 0x7 (app, pid: 4)"><tid>7</tid></thread><weight>777</weight>
<backtrace id="2"><frame name="§"><binary path="§"/><source line="4"><path>§</path></source></frame></backtrace></row>
<row><sample-time>2000</sample-time><thread ref="1"/><weight>3</weight><backtrace ref="2"/></row>
</node></trace-query-result>
