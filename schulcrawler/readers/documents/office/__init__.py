"""The office formats that are made of XML: Office Open XML, OpenDocument and Excel 2003 XML."""
