<?xml version="1.0" encoding="UTF-8"?>
<structdb version="1" fingerprint="ac1cc25445c6172e">
  <target triple="arm-none-eabi" compiler="gcc" endian="little" pointerBits="32"/>
  <typedefs>
    <typedef name="uint16_t" type="unsigned short" base="unsigned short" baseType="0" encoding="unsigned" bits="16" file="&lt;stdint.h&gt;"/>
    <typedef name="uint8_t" type="unsigned char" base="unsigned char" baseType="0" encoding="unsigned" bits="8" file="&lt;stdint.h&gt;"/>
  </typedefs>
  <enums>
    <enum id="enum hal::Level" name="hal::Level" size="1" align="1" encoding="unsigned" fixed="true" file="classes.cpp" line="5">
      <item name="Low" value="0"/>
      <item name="High" value="1"/>
    </enum>
    <enum id="enum hal::Sensor.rate" size="1" align="1" encoding="unsigned" file="classes.cpp" line="21">
      <item name="Slow" value="0"/>
      <item name="Fast" value="1"/>
    </enum>
  </enums>
  <structs>
    <struct id="struct hal::Device" name="hal::Device" size="28" align="4" fieldCount="1" file="classes.cpp" line="15">
      <vptr type="void *" baseType="5" offset="0" size="32">
        <pointer type="void" base="void" baseType="0"/>
      </vptr>
      <field name="rings" type="Ring&lt;Ring&lt;const hal::Pin *&gt;, 3&gt;" baseType="1" ref="struct hal::Ring&lt;hal::Ring&lt;const hal::Pin *, 2&gt;, 3&gt;" offset="32" size="192" line="17"/>
    </struct>
    <struct id="struct hal::Pin" name="hal::Pin" size="4" align="2" fieldCount="2" file="classes.cpp" line="6">
      <field name="level" type="hal::Level" baseType="6" ref="enum hal::Level" encoding="unsigned" offset="0" size="8" line="7"/>
      <field type="{...}" baseType="3" ref="union hal::Pin.{mask}" offset="16" size="16" line="8"/>
      <padding offset="8" size="8"/>
    </struct>
    <struct id="struct hal::Ring&lt;const hal::Pin *, 2&gt;" name="hal::Ring&lt;const hal::Pin *, 2&gt;" size="8" align="4" fieldCount="1" file="classes.cpp" line="13">
      <field name="slot" type="const hal::Pin *[2]" baseType="2" offset="0" size="64" line="13">
        <array count="2" type="const hal::Pin *" baseType="5" bits="32">
          <pointer type="const hal::Pin" baseType="1" ref="struct hal::Pin" qualifiers="const"/>
        </array>
      </field>
    </struct>
    <struct id="struct hal::Ring&lt;hal::Ring&lt;const hal::Pin *, 2&gt;, 3&gt;" name="hal::Ring&lt;hal::Ring&lt;const hal::Pin *, 2&gt;, 3&gt;" size="24" align="4" fieldCount="1" file="classes.cpp" line="13">
      <field name="slot" type="hal::Ring&lt;const hal::Pin *, 2&gt;[3]" baseType="2" offset="0" size="192" line="13">
        <array count="3" type="hal::Ring&lt;const hal::Pin *, 2&gt;" baseType="1" ref="struct hal::Ring&lt;const hal::Pin *, 2&gt;" bits="64"/>
      </field>
    </struct>
    <struct id="struct hal::Ring&lt;long, 2&gt;" name="hal::Ring&lt;long, 2&gt;" size="8" align="4" fieldCount="1" file="classes.cpp" line="13">
      <field name="slot" type="long[2]" baseType="2" offset="0" size="64" line="13">
        <array count="2" type="long" base="long" baseType="0" encoding="signed" bits="32"/>
      </field>
    </struct>
    <struct id="struct hal::Sensor" name="hal::Sensor" size="44" align="4" fieldCount="2" file="classes.cpp" line="20">
      <base type="hal::(anonymous namespace)::Device" baseType="1" ref="struct hal::Device" offset="0" size="224"/>
      <base type="hal::Pin" baseType="1" ref="struct hal::Pin" offset="224" size="32"/>
      <field name="rate" type="enum {...}" baseType="6" ref="enum hal::Sensor.rate" encoding="unsigned" offset="256" size="8" line="21"/>
      <field name="samples" type="Ring&lt;int32_t&gt;" baseType="1" ref="struct hal::Ring&lt;long, 2&gt;" offset="288" size="64" line="22"/>
      <padding offset="264" size="24"/>
    </struct>
    <union id="union hal::Pin.{mask}" size="2" align="2" fieldCount="2" anonymous="member" file="classes.cpp" line="8">
      <field name="mask" type="uint16_t" base="unsigned short" baseType="0" encoding="unsigned" offset="0" size="16" line="9"/>
      <field name="number" type="uint8_t" base="unsigned char" baseType="0" encoding="unsigned" offset="0" size="8" line="10"/>
    </union>
  </structs>
</structdb>
