<?xml version="1.0" encoding="UTF-8"?>
<structdb version="2" fingerprint="e6607e34208a930d">
  <target triple="arm-none-eabi" compiler="gcc" endian="little" pointerBits="32"/>
  <typedefs>
    <typedef name="int16_t" type="short" base="short" baseType="0" encoding="signed" bits="16" file="&lt;stdint.h&gt;"/>
    <typedef name="int32_t" type="long" base="long" baseType="0" encoding="signed" bits="32" file="&lt;stdint.h&gt;"/>
    <typedef name="uint8_t" type="unsigned char" base="unsigned char" baseType="0" encoding="unsigned" bits="8" file="&lt;stdint.h&gt;"/>
  </typedefs>
  <enums/>
  <structs>
    <struct id="struct bare_header" name="bare_header" size="2" align="1" fieldCount="2" file="structdb.yaml" line="2">
      <field name="id" type="unsigned char" base="unsigned char" baseType="0" encoding="unsigned" offset="0" size="8" line="2"/>
      <field name="length" type="unsigned char" base="unsigned char" baseType="0" encoding="unsigned" offset="8" size="8" line="2"/>
    </struct>
    <struct id="struct burst" name="burst" size="5" align="1" fieldCount="3" messageId="2" file="types.c" line="19">
      <field name="header" type="struct header" baseType="1" ref="struct header" offset="0" size="32" line="20"/>
      <field name="count" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" offset="32" size="8" line="21"/>
      <field name="samples" type="uint8_t[]" baseType="2" offset="40" size="0" countedBy="count" line="22">
        <array count="0" form="flexible" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" bits="8"/>
      </field>
    </struct>
    <struct id="struct header" name="header" size="4" align="1" fieldCount="4" file="types.c" line="6">
      <field name="start" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" offset="0" size="8" line="7"/>
      <field name="id" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" offset="8" size="8" line="7"/>
      <field name="length" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" offset="16" size="8" line="7"/>
      <field name="flags" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" offset="24" size="8" line="7"/>
    </struct>
    <struct id="struct reading" name="reading" size="16" align="4" fieldCount="6" messageId="1" file="types.c" line="10">
      <field name="latitude" type="int32_t" base="long" baseType="0" encoding="signed" offset="0" size="32" scale="1e-7" unit="deg" line="11"/>
      <field name="celsius" type="int16_t" base="short" baseType="0" encoding="signed" offset="32" size="16" scale="1/16" scaleOffset="-40" unit="°C" line="12"/>
      <field name="count" type="uint8_t[2]" baseType="2" offset="48" size="16" as="be" line="13">
        <array count="2" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" bits="8"/>
      </field>
      <field name="name" type="uint8_t[4]" baseType="2" offset="64" size="32" as="text" line="14">
        <array count="4" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" bits="8"/>
      </field>
      <field name="raw" type="char[2]" baseType="2" offset="96" size="16" as="bytes" line="15">
        <array count="2" type="char" base="char" baseType="0" encoding="unsigned-char" bits="8"/>
      </field>
      <field name="gain" type="_Fract" base="_Fract" baseType="0" encoding="signed" fractionBits="15" offset="112" size="16" line="16"/>
    </struct>
  </structs>
  <protocols>
    <protocol name="bare" header="struct bare_header" id="id" length="length" holdsHeader="false"/>
    <protocol name="checked" header="struct header" id="id" length="length" trailer="flags &amp; 1 ? 2 : 0" listsMessages="true" short="zero-fill" long="cut" gaps="allowed">
      <sync member="start" value="0xa5"/>
      <checksum kind="crc" name="crc-16/xmodem" width="16" poly="0x1021" init="0x0" xorout="0x0" from="1" order="be"/>
      <message id="1" ref="struct reading" extra="9"/>
      <message id="2" ref="struct burst"/>
    </protocol>
    <protocol name="stuffed" header="struct bare_header" framing="cobs" id="id">
      <checksum kind="fletcher8" from="0" order="le"/>
    </protocol>
    <protocol name="summed" header="struct header" id="id" length="length">
      <sync member="start" value="0x5a"/>
      <checksum kind="sum8" from="0" order="le"/>
    </protocol>
    <protocol name="unchecked" header="struct header" id="id" length="length">
      <sync member="start" value="0x55"/>
    </protocol>
  </protocols>
  <constants>
    <constant name="READING_ID" value="1"/>
    <constant name="START" value="165"/>
  </constants>
</structdb>
