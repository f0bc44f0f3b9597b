<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>Nachrichten vom Eisvogelteich</title>
    <link>/</link>
    <description>Was an unserer Schule los ist</description>
    <managingEditor>redaktion@example.org (Schülerzeitung)</managingEditor>
    <item>
      <title>Die Mensa hat wieder geöffnet</title>
      <link>/service.html</link>
      <pubDate>Mon, 12 May 2025 08:30:00 +0200</pubDate>
      <description><![CDATA[<p>Essen bestellen: Tel. 030 23125 130</p>]]></description>
    </item>
  </channel>
</rss>
