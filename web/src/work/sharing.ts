// The dialog that shows a link.

import { find, messageOf, notify } from '../dom';
import { type Shared, toFragment } from './links';

export async function share(shared: Shared): Promise<void> {
  const [link, copied] = [find<HTMLInputElement>('#link'), find('#copied')];
  try {
    link.value = new URL(await toFragment(shared), location.href).href;
  } catch (error) {
    return notify(messageOf(error));
  }
  copied.textContent = '';
  find('#copy').onclick = async () => {
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      copied.textContent = 'Copied.';
    } catch {
      copied.textContent = 'The browser refused. Press Ctrl-C to copy the link.';
    }
  };
  find<HTMLDialogElement>('#sharing').showModal();
  link.select();
}
