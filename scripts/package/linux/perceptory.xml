<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-perceptory">
    <comment>Perceptory experiment</comment>
    <sub-class-of type="application/zip"/>
    <icon name="perceptory"/>
    <glob pattern="*.perceptory"/>
  </mime-type>
</mime-info>
