<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>/</loc></url>
  <url><loc>/kollegium.html</loc></url>
  <url><loc>/kontakt.html</loc></url>
  <url><loc>/impressum.html</loc></url>
  <url><loc>/service.html</loc></url>
  <url><loc>/sprechstunde.html</loc></url>
  <url><loc>/tiere/</loc></url>
  <url><loc>/tiere/eisvogel.html</loc></url>
  <url><loc>/tiere/igel.html</loc></url>
  <url><loc>/tiere/teichmolch.html</loc></url>
  <url><loc>/archiv/abi-2019.html</loc></url>
</urlset>
