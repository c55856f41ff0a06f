// Elements are made only here and from their parts, so a program's text never becomes markup.

type Tags = HTMLElementTagNameMap;

export function element<Tag extends keyof Tags>(
  tag: Tag,
  className = '',
  ...children: (Node | string)[]
): Tags[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** `name` is for a label that a screen reader cannot say, such as `+`. */
export function button(label: string, action: () => void, name?: string): HTMLButtonElement {
  const made = element('button', '', label);
  made.type = 'button';
  made.onclick = action;
  if (name) made.ariaLabel = made.title = name;
  return made;
}

/** An element of `index.html`. */
export function find<Found extends HTMLElement = HTMLElement>(selector: string): Found {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function download(name: string, text: string): void {
  const link = element('a');
  link.href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Shows a message above both panes, or with no text takes it away. */
export function notify(text = ''): void {
  find('#notice').hidden = !text;
  find('#notice p').textContent = text;
}

/** On a narrow screen only one pane shows at a time. */
export function showPane(pane: string): void {
  document.body.dataset.pane = pane;
  for (const tab of document.querySelectorAll<HTMLElement>('#panes button')) {
    tab.ariaPressed = String(tab.dataset.pane === pane);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
