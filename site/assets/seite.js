// Hebt die neueste Meldung hervor.
const seite = {
  "geaendert": 1747031400,
  "autor": "v.brenner\u0040example.org",
  "statistik": "https://statistik.example.net/zaehler"
};

if (window.top === window.self) {
  const e = document.querySelector(".karten article");
  e.id = "neu";
  e.title = "Stand: " + new Date(seite.geaendert * 1000).toLocaleDateString("de");
}
