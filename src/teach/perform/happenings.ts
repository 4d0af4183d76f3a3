// The effects that only the browser sees: dialogs, downloads, new tabs and requests that write.
import { mkdtempSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Download, Dialog as OpenDialog, Request, Response } from 'playwright-core';
import type { Step } from '../agent/agent.ts';
import { isDistinctive } from '../agent/parameters.ts';
import { spells } from '../agent/scrub.ts';
import type { Dialog } from '../agent/step.ts';
import { tidy, whole } from '../page/phrases.ts';
import { type Documents, gone } from './documents.ts';

export const isRead = (method: string): boolean => /^(GET|HEAD|OPTIONS)$/.test(method);

/** GraphQL sends its reads by POST, and says which they are. */
const isQuery = (body: string): boolean =>
  /^\[?\{.*"query": ?"(?:\\n|\s)*(?:query\b[^"{]*)?\{/.test(body) && !/mutation|persistedQuery/.test(body);

export const isWrite = (request: Request): boolean =>
  !isRead(request.method()) &&
  /^(document|xhr|fetch)$/.test(request.resourceType()) &&
  !(/graphql/i.test(request.url()) && isQuery(request.postData() ?? ''));

/** A page's scripts also POST to read and to report, so that counts only with a typed text, or if no step commits. */
export function submits(request: Request, hosts: string[], steps: Step[]): boolean {
  if (!isWrite(request) || !hosts.includes(new URL(request.url()).host)) return false;
  const isCarried = ({ value = '', secret }: Step): boolean =>
    !secret && isDistinctive(value) && spells(request.postData() ?? '', value);
  const isScripted = request.method() === 'POST' && !request.isNavigationRequest();
  return !isScripted || steps.some(isCarried) || !steps.some(({ commit }) => commit);
}

export class Happenings {
  /** Something that the demonstration did not have, and that ends the run. */
  surprise: string | undefined;
  #dialogs: Dialog[] = [];
  #download: Download | undefined;
  #tabs = 0;
  #hasWritten = false;
  #awaitsWrite = false;

  constructor(
    private readonly documents: Documents,
    private readonly hosts: string[],
  ) {
    documents.on('tab', ({ page }) => {
      page.on('dialog', (dialog) => this.#answer(dialog).catch(gone));
      page.on('response', (response) => this.#awaitsWrite && this.#onResponse(response));
      page.on('download', (download) => {
        this.#download = download;
        documents.emit('change');
      });
    });
  }

  expect({ dialogs = [], effect }: Step): void {
    [this.#dialogs, this.#download, this.#hasWritten] = [[...dialogs], undefined, false];
    this.#tabs = this.documents.tabs.length;
    this.#awaitsWrite = effect?.writes === true;
  }

  /** What is still to happen. */
  missing({ effect = {} }: Step): string | undefined {
    if (this.#dialogs[0]) return `no dialog asked "${this.#dialogs[0].message}"`;
    if (effect.writes && !this.#hasWritten) return 'the site did not acknowledge the change';
    if (effect.opens_tab && this.documents.tabs.length === this.#tabs) return 'no tab opened';
    return effect.downloads && !this.#download ? 'nothing was downloaded' : undefined;
  }

  /** Each file gets a folder of its own, since rows often download the same name. */
  async saveDownload(folder: string | undefined): Promise<string[]> {
    const download = this.#download as Download;
    if (await download.failure()) this.surprise = 'the download failed';
    if (this.surprise || folder === undefined) return [];
    const path = join(mkdtempSync(join(folder, 'download-')), basename(download.suggestedFilename()));
    await download.saveAs(path);
    return [path];
  }

  #onResponse(response: Response): void {
    if (!isWrite(response.request()) || !this.hosts.includes(new URL(response.url()).host)) return;
    if (response.status() < 400) this.#hasWritten = true;
    else if (!this.#hasWritten) this.surprise ??= `the site answered ${response.status()}`;
    this.documents.emit('change');
  }

  async #answer(dialog: OpenDialog): Promise<void> {
    if (dialog.type() === 'beforeunload') return dialog.accept();
    const [expected] = this.#dialogs;
    const isExpected = expected && whole(expected.message).test(tidy(dialog.message()));
    if (isExpected) this.#dialogs.shift();
    else this.surprise ??= `an unexpected dialog said "${tidy(dialog.message())}"`;
    await (isExpected && expected.accept ? dialog.accept(expected.value) : dialog.dismiss());
    this.documents.emit('change');
  }
}
