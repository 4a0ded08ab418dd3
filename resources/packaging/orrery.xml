<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-orrery-world+json">
    <comment>Orrery world</comment>
    <sub-class-of type="application/json"/>
    <icon name="orrery"/>
    <glob pattern="*.world.json" weight="60"/>
  </mime-type>
  <mime-type type="application/x-orrery-recording">
    <comment>Orrery recording</comment>
    <icon name="orrery"/>
    <magic priority="60">
      <match type="string" offset="0" value="\x89ORRERY\r\n"/>
    </magic>
    <glob pattern="*.orrery"/>
  </mime-type>
  <mime-type type="application/x-orrery-lesson+json">
    <comment>Orrery lesson</comment>
    <sub-class-of type="application/json"/>
    <icon name="orrery"/>
    <glob pattern="*.orrery-lesson"/>
  </mime-type>
  <mime-type type="application/x-orrery-handin+json">
    <comment>Orrery hand-in</comment>
    <sub-class-of type="application/json"/>
    <icon name="orrery"/>
    <glob pattern="*.orrery-handin"/>
  </mime-type>
  <mime-type type="text/x-bevy-scene">
    <comment>Bevy scene</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.scn.ron"/>
  </mime-type>
</mime-info>
