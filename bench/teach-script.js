// What `teach scale` is measured against: a Playwright script that opens a new context for each row, in turn.
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';

const [executablePath, url, path] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
for (const line of readFileSync(path, 'utf8').trim().split('\n').slice(1)) {
  const [name, email] = line.split(',');
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(url);
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Email').fill(email);
  await page.getByRole('button', { name: 'Register' }).click();
  await page.getByText(`Thank you, ${name}`).waitFor();
  await context.close();
}
await browser.close();
