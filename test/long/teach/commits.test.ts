import { expect, test } from 'vitest';
import { classroom } from '../../teach/classroom.ts';
import { describeWithBrowser } from '../../web/support.ts';

const sent = (inside, marks = '') => `<form ${marks} method=post action=/found>${inside}</form>`;
const scripted = (name, answer = 'One found') =>
  `<input aria-label=Name><button onclick="did(1).then(() => this.after('${answer}'))">${name}</button>`;
const graphql = (query) =>
  `<input aria-label=Name><button onclick='fetch("/graphql", { method: "POST", body: JSON.stringify({ query: "${query}" }) })'>Open</button>`;
const KEEP = '<p><a href=# onclick="did(2)">Keep</a>';

describeWithBrowser('a step that sends a POST', () => {
  const teach = classroom();

  test.each([
    ['a button that finds', false, scripted('Find customer')],
    ['Go in a search form', false, sent('<input aria-label=Name><button>Go</button>', 'role=search')],
    ['Enter in a search field', false, sent('<input aria-label=Name type=search>')],
    ['a GraphQL query', false, graphql('query Customer { name }')],
    ['a GraphQL mutation', true, graphql('mutation { open }')],
    ['a button that finds and does more', true, scripted('Find and replace')],
    ['a search that says it was saved', true, scripted('Search', 'Search saved')],
    [
      'Save in a search form',
      true,
      sent('<input aria-label=Name><button>Save search</button>', 'role=search'),
    ],
    [
      'a form that only has a search field',
      true,
      sent('<input aria-label=Name type=search><button>Invite</button>'),
    ],
  ])('by %s is a commit: %s', async (_, isCommit, page) => {
    const { steps } = await teach({ '/': page + KEEP, '/found': `One found${KEEP}` }, async (tab) => {
      await tab.fill('input', 'Ann');
      const answered = tab.waitForResponse((response) => response.request().method() === 'POST');
      await (page.includes('<button') ? tab.click('button') : tab.keyboard.press('Enter'));
      await answered;
      if (!page.includes('graphql')) await tab.getByText(/One found|Search saved/).waitFor();
      await tab.click('text=Keep');
    });
    expect(steps.map(({ commit = false }) => commit)).toEqual([false, isCommit, true]);
  });
});
