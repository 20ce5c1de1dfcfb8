<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-plash">
    <comment>Plash scene</comment>
    <sub-class-of type="application/json"/>
    <icon name="plash"/>
    <glob pattern="*.plash"/>
  </mime-type>
</mime-info>
