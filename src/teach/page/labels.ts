// The browser searches the whole page for each control's labels, which takes seconds among thousands of rows.

const byRoot = new Map<Node, Map<Element | null, HTMLLabelElement[]>>();

/** One search serves until the running script ends, since the page cannot change before. */
export function labelsOf(element: Element): Element[] {
  const root = element.getRootNode() as ParentNode;
  if (byRoot.size === 0) queueMicrotask(() => byRoot.clear());
  let labels = byRoot.get(root);
  if (!labels) {
    labels = new Map();
    for (const label of Array.from(root.querySelectorAll('label')))
      labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
    byRoot.set(root, labels);
  }
  return labels.get(element) ?? [];
}

/** For the library that works out names. The page's own world keeps its prototypes. */
export function answerForBrowser(): void {
  for (const { prototype } of [HTMLButtonElement, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement])
    Object.defineProperty(prototype, 'labels', {
      get() {
        return labelsOf(this);
      },
    });
}
