<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="en">
<context>
<name>orrery::Counts</name>
<message numerus="yes"><source>%n edits</source>
  <translation><numerusform>%n edit</numerusform><numerusform>%n edits</numerusform></translation></message>
<message numerus="yes"><source>%n entities</source>
  <translation><numerusform>%n entity</numerusform><numerusform>%n entities</numerusform></translation></message>
<message numerus="yes"><source>%n frames</source>
  <translation><numerusform>%n frame</numerusform><numerusform>%n frames</numerusform></translation></message>
<message numerus="yes"><source>%n hints</source>
  <translation><numerusform>%n hint</numerusform><numerusform>%n hints</numerusform></translation></message>
<message numerus="yes"><source>%n items</source>
  <translation><numerusform>%n item</numerusform><numerusform>%n items</numerusform></translation></message>
<message numerus="yes"><source>%n matches</source>
  <translation><numerusform>%n match</numerusform><numerusform>%n matches</numerusform></translation></message>
<message numerus="yes"><source>%n messages</source>
  <translation><numerusform>%n message</numerusform><numerusform>%n messages</numerusform></translation></message>
<message numerus="yes"><source>%n moments</source>
  <translation><numerusform>%n moment</numerusform><numerusform>%n moments</numerusform></translation></message>
<message numerus="yes"><source>%n problems</source>
  <translation><numerusform>%n problem</numerusform><numerusform>%n problems</numerusform></translation></message>
<message numerus="yes"><source>%n queued changes</source>
  <translation><numerusform>%n queued change</numerusform><numerusform>%n queued changes</numerusform></translation></message>
<message numerus="yes"><source>%n rows</source>
  <translation><numerusform>%n row</numerusform><numerusform>%n rows</numerusform></translation></message>
<message numerus="yes"><source>%n samples</source>
  <translation><numerusform>%n sample</numerusform><numerusform>%n samples</numerusform></translation></message>
<message numerus="yes"><source>%n systems</source>
  <translation><numerusform>%n system</numerusform><numerusform>%n systems</numerusform></translation></message>
<message numerus="yes"><source>%n tasks</source>
  <translation><numerusform>%n task</numerusform><numerusform>%n tasks</numerusform></translation></message>
<message numerus="yes"><source>%n times</source>
  <translation><numerusform>%n time</numerusform><numerusform>%n times</numerusform></translation></message>
</context>
<context><name>orrery::SweepText</name>
<message numerus="yes"><source>%n threads</source>
  <translation><numerusform>%n thread</numerusform><numerusform>%n threads</numerusform></translation></message>
<message numerus="yes"><source>%n others are as fast, within the noise.</source>
  <translation><numerusform>%n other is as fast, within the noise.</numerusform><numerusform>%n others are as fast, within the noise.</numerusform></translation></message>
</context>
</TS>
