// A German single-page application: a table in pages, a dialog with a list of its own making, and validation.
import { openSite } from './classroom.ts';

const PAGE = `<html lang=de><title>Kunden</title><h1>Kunden</h1><p id=note role=status></p>
<table><thead><tr><th>Name<th>Tarif<th>Telefon<th></thead><tbody id=rows></tbody></table>
<nav><button id=back onclick="show(at - 1)">Zurück</button> <span id=place></span> <button id=next onclick="show(at + 1)">Weiter</button></nav>
<dialog id=editor><h2 id=who></h2><form onsubmit="save(); return false">
  <p><label>Telefon <input id=phone></label></p>
  <div><span>Tarif</span><div id=plan style="cursor: pointer; border: solid" onclick="plans.hidden = false"></div>
  <ul id=plans hidden onclick="plan.textContent = event.target.textContent; hidden = true"><li>Basis<li>Komfort<li>Premium</ul></div>
  <button>Speichern</button></form></dialog>
<script>
async function show(page) {
  const list = await (await fetch('/kunden?seite=' + page)).json();
  [at, shown] = [page, list.rows];
  rows.innerHTML = shown.map(({ name, plan, phone }, nth) =>
    '<tr><td>' + [name, plan, phone, '<button onclick=edit(' + nth + ')>Bearbeiten</button>'].join('<td>')).join('');
  [place.textContent, back.disabled, next.disabled] = ['Seite ' + at + ' von ' + list.pages, at === 1, at === list.pages];
}
function edit(nth) {
  ({ name: who.textContent, plan: plan.textContent, phone: phone.value } = shown[nth]);
  editor.showModal();
}
async function save() {
  const body = JSON.stringify({ name: who.textContent, plan: plan.textContent, phone: phone.value });
  const { saved } = await (await fetch('/speichern', { method: 'POST', body })).json();
  note.textContent = saved ? 'Änderung gespeichert' : 'Keine Änderung gespeichert';
  editor.close();
  show(at);
}
show(1);
</script>`;

export async function openCustomers() {
  const names = 'Adler Bäcker Clauß Dietz Engel Fuchs Groß Hahn Imhof Jäger Koch Dietz'.split(' ');
  const customers = names.map((name, at) => ({ name, plan: at % 3 ? 'Basis' : 'Komfort', phone: '' }));
  const json = (response, data) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(data));
  const site = await openSite({
    '/': PAGE,
    '/kunden': ({ url }, response) => {
      const page = Number(url.split('=')[1]);
      setTimeout(json, 100, response, { rows: customers.slice(4 * page - 4, 4 * page), pages: 3 });
      return new Promise((resolve) => response.on('close', resolve));
    },
    '/speichern': (_request, response, body) => {
      const change = JSON.parse(body);
      const saved = /^\d+$/.test(change.phone);
      if (saved) Object.assign(customers[names.indexOf(change.name)], change);
      json(response, { saved });
    },
  });
  return Object.assign(site, { changed: () => customers.filter(({ phone }) => phone).map(Object.values) });
}
