<?xml version="1.0" encoding="UTF-8"?>
<structdb version="1" fingerprint="7face9139076d768">
  <target triple="arm-none-eabi" compiler="gcc" endian="little" pointerBits="32"/>
  <typedefs>
    <typedef name="int16_t" type="short" base="short" baseType="0" encoding="signed" bits="16" file="&lt;stdint.h&gt;"/>
    <typedef name="int8_t" type="signed char" base="signed char" baseType="0" encoding="signed" bits="8" file="&lt;stdint.h&gt;"/>
    <typedef name="sample_t" type="struct sample" base="struct sample" baseType="1" ref="struct sample" file="types.c" line="34" description="One of everything."/>
    <typedef name="uint16_t" type="unsigned short" base="unsigned short" baseType="0" encoding="unsigned" bits="16" file="&lt;stdint.h&gt;"/>
    <typedef name="uint32_t" type="unsigned long" base="unsigned long" baseType="0" encoding="unsigned" bits="32" file="&lt;stdint.h&gt;"/>
    <typedef name="uint64_t" type="unsigned long long" base="unsigned long long" baseType="0" encoding="unsigned" bits="64" file="&lt;stdint.h&gt;"/>
    <typedef name="uint8_t" type="unsigned char" base="unsigned char" baseType="0" encoding="unsigned" bits="8" file="&lt;stdint.h&gt;"/>
  </typedefs>
  <enums>
    <enum id="enum direction" name="direction" size="1" align="1" encoding="signed" file="types.c" line="6">
      <item name="REVERSE" value="-1"/>
      <item name="STOP" value="0"/>
      <item name="FORWARD" value="1"/>
    </enum>
    <enum id="enum kind" name="kind" size="1" align="1" encoding="unsigned" file="types.c" line="7">
      <item name="TEMPERATURE" value="0"/>
      <item name="SUPPLY" value="1"/>
    </enum>
  </enums>
  <structs>
    <struct id="struct endpoint" name="endpoint" size="2" align="2" fieldCount="1" endian="big" file="types.c" line="9">
      <field name="port" type="uint16_t" base="unsigned short" baseType="0" encoding="unsigned" offset="0" size="16" line="10"/>
    </struct>
    <struct id="struct note" name="note" size="6" align="2" fieldCount="5" messageId="2" file="types.c" line="37">
      <field name="sync" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" offset="0" size="8" line="38"/>
      <field name="id" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" offset="8" size="8" line="38"/>
      <field name="length" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" offset="16" size="8" line="38"/>
      <field name="either" type="union {...}" baseType="3" ref="union note.either" offset="32" size="16" line="42"/>
      <field name="text" type="char[]" baseType="2" offset="48" size="0" line="43">
        <array count="0" form="flexible" type="char" base="char" baseType="0" encoding="unsigned-char" bits="8"/>
      </field>
      <padding offset="24" size="8"/>
    </struct>
    <struct id="struct sample" name="sample" size="48" align="8" fieldCount="14" messageId="33" file="types.c" line="14" description="One of everything.">
      <field name="direction" type="enum direction" baseType="6" ref="enum direction" encoding="signed" offset="0" size="8" line="15"/>
      <field name="trim" type="int8_t" base="signed char" baseType="4" encoding="signed" offset="8" size="8" line="16" description="degrees">
        <bitfield width="5"/>
      </field>
      <field name="ready" type="_Bool" base="_Bool" baseType="4" encoding="bool" offset="13" size="8" line="17">
        <bitfield width="1"/>
      </field>
      <field name="name" type="char[6]" baseType="2" offset="16" size="48" line="18">
        <array count="6" type="char" base="char" baseType="0" encoding="unsigned-char" bits="8"/>
      </field>
      <field name="phase" type="struct {...}[2]" baseType="2" offset="64" size="64" line="21">
        <array count="2" type="struct {...}" baseType="1" ref="struct sample.phase" bits="32"/>
      </field>
      <field name="serial" type="uint64_t" base="unsigned long long" baseType="0" encoding="unsigned" offset="128" size="64" line="22"/>
      <field name="ratio" type="double" base="double" baseType="0" encoding="float" offset="192" size="64" line="23"/>
      <field name="next" type="struct sample *" baseType="5" offset="256" size="32" line="24">
        <pointer type="struct sample" baseType="1" ref="struct sample"/>
      </field>
      <field name="peer" type="struct endpoint" baseType="1" ref="struct endpoint" offset="288" size="16" line="25"/>
      <field name="kind" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" offset="304" size="8" enum="enum kind" line="26"/>
      <field name="count" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" offset="312" size="8" line="27"/>
      <field type="union {...}" baseType="3" ref="union sample.{celsius}" offset="320" size="32" selectedBy="kind" line="28"/>
      <field name="grid" type="int8_t[2][2]" baseType="2" offset="352" size="32" line="32">
        <array count="2" type="int8_t[2]" baseType="2" bits="16">
          <array count="2" type="int8_t" base="signed char" baseType="0" encoding="signed" bits="8"/>
        </array>
      </field>
      <field name="samples" type="int16_t[]" baseType="2" offset="384" size="0" countedBy="count" line="33">
        <array count="0" form="flexible" type="int16_t" base="short" baseType="0" encoding="signed" bits="16"/>
      </field>
      <padding offset="14" size="2"/>
    </struct>
    <struct id="struct sample.phase" size="4" align="4" fieldCount="1" anonymous="member" file="types.c" line="19">
      <field name="amps" type="float" base="float" baseType="0" encoding="float" offset="0" size="32" line="20"/>
    </struct>
    <union id="union note.either" size="2" align="2" fieldCount="2" anonymous="member" file="types.c" line="39">
      <field name="word" type="uint16_t" base="unsigned short" baseType="0" encoding="unsigned" offset="0" size="16" line="40"/>
      <field name="bytes" type="uint8_t[2]" baseType="2" offset="0" size="16" line="41">
        <array count="2" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" bits="8"/>
      </field>
    </union>
    <union id="union sample.{celsius}" size="4" align="4" fieldCount="2" anonymous="member" file="types.c" line="28">
      <field name="celsius" type="int16_t" base="short" baseType="0" encoding="signed" offset="0" size="16" case="0" line="29"/>
      <field name="millivolts" type="uint32_t" base="unsigned long" baseType="0" encoding="unsigned" offset="0" size="32" case="1" line="30"/>
    </union>
  </structs>
</structdb>
