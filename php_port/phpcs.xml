<?xml version="1.0"?>
<ruleset name="tokenwindow">
    <rule ref="PSR12"/>
    <arg name="extensions" value="php"/>
    <file>.</file>
    <file>../conformance</file>
    <file>../docs/examples</file>
    <exclude-pattern>*/node_modules/*</exclude-pattern>
    <exclude-pattern>*/usercode/sources/*</exclude-pattern>
</ruleset>
