<?xml version="1.0"?>
<ruleset name="tokenwindow">
    <description>Size, design and unused code. The static functions and flags are the spec's own API.</description>
    <rule ref="rulesets/codesize.xml"/>
    <rule ref="rulesets/design.xml"/>
    <rule ref="rulesets/unusedcode.xml"/>
</ruleset>
