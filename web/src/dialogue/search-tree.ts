// A search tree, to pan, zoom, step through and save.

import { button, download, element } from '../dom';
import type { Excerpt, SearchTree } from '../engine/types';
import { highlighted } from '../tokens';

const ZOOM_STEP = 1.25;
const SCALES = { least: 0.05, legible: 0.7, most: 3 };
/** A pointer that moves further than this many pixels is dragging, and not clicking. */
const SLIP = 4;

/** A window on a picture. It scrolls, so the keyboard and a finger pan it as they would a page. */
class Viewport {
  readonly root = element('div', 'viewport');
  private readonly width: number;
  private readonly height: number;
  private scale = 1;

  constructor(private readonly picture: SVGElement) {
    this.width = Number(picture.getAttribute('width'));
    this.height = Number(picture.getAttribute('height'));
    this.root.append(picture);
    this.root.tabIndex = 0;
    this.root.role = 'group';
    this.root.ariaLabel = 'Picture. The arrow keys pan it.';
    this.root.addEventListener('wheel', (event) => this.wheel(event), { passive: false });
    this.root.onpointerdown = (event) => this.drag(event);
  }

  /** Keeps the point at `x` and `y` of the window where it is. */
  zoom(factor: number, x = this.root.clientWidth / 2, y = this.root.clientHeight / 2): void {
    const { scrollLeft, scrollTop } = this.root;
    const scale = Math.min(SCALES.most, Math.max(SCALES.least, this.scale * factor));
    this.picture.style.width = `${this.width * scale}px`;
    this.picture.style.height = `${this.height * scale}px`;
    const change = scale / this.scale;
    this.root.scrollTo((scrollLeft + x) * change - x, (scrollTop + y) * change - y);
    this.scale = scale;
  }

  fit(least = SCALES.least): void {
    const scale = Math.min(
      1,
      this.root.clientWidth / this.width,
      this.root.clientHeight / this.height,
    );
    this.zoom(Math.max(least, scale) / this.scale);
  }

  /** Brings a part to the middle, unless it shows already and `isCentred` is false. */
  seek(part: Element, isCentred = false): void {
    const [inner, outer] = [part.getBoundingClientRect(), this.root.getBoundingClientRect()];
    const across = isCentred || inner.left < outer.left || inner.right > outer.right;
    const down = inner.top < outer.top || inner.bottom > outer.bottom;
    this.root.scrollBy(
      across ? (inner.left + inner.right - outer.left - outer.right) / 2 : 0,
      down ? (inner.top + inner.bottom - outer.top - outer.bottom) / 2 : 0,
    );
  }

  /** A pinch on a touchpad arrives as the wheel with Ctrl. */
  private wheel(event: WheelEvent): void {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = this.root.getBoundingClientRect();
    const steps = Math.max(-1, Math.min(1, -event.deltaY / 40));
    this.zoom(ZOOM_STEP ** steps, event.clientX - left, event.clientY - top);
  }

  private drag(start: PointerEvent): void {
    if (start.pointerType !== 'mouse' || start.target === this.root) return;
    const { root } = this;
    const { scrollLeft, scrollTop } = root;
    root.onpointermove = (event) => {
      const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
      if (event.buttons === 0) root.onpointermove = null;
      else if (root.hasPointerCapture(event.pointerId) || Math.hypot(x, y) > SLIP) {
        root.setPointerCapture(event.pointerId);
        root.scrollTo(scrollLeft - x, scrollTop - y);
      }
    };
  }
}

export function drawSearchTree(
  { svg, nodes }: SearchTree,
  reveal: (source: Excerpt) => void,
): HTMLElement {
  // The interpreter drew it, and escaped the program's text in it.
  const picture = new DOMParser().parseFromString(svg, 'image/svg+xml').querySelector('svg');
  if (!picture) return element('p', 'remark', 'The search tree could not be drawn.');
  const groups = [...picture.querySelectorAll<SVGElement>('[data-node]')];
  const viewport = new Viewport(picture);
  const caption = element(
    'figcaption',
    '',
    element('span', 'aside', 'Click a node to see its clause, or step through the search.'),
  );
  const slider = element('input');
  Object.assign(slider, {
    type: 'range',
    min: 1,
    max: nodes.length,
    ariaLabel: 'Step of the search',
  });
  slider.valueAsNumber = nodes.length;

  const select = (index: number) => {
    const [node, group] = [nodes[index], groups[index]];
    if (!node || !group) return;
    for (const other of groups) other.classList.toggle('selected', other === group);
    viewport.seek(group.querySelector('rect') ?? group);
    const { source, goals, bindings } = node;
    const heading = element(
      'div',
      '',
      element('span', 'aside', `Step ${index + 1} of ${nodes.length}: `),
      goals,
    );
    caption.replaceChildren(heading);
    if (!source) return;
    const place = button(`${source.file}:${source.line}`, () => reveal(source));
    caption.append(element('pre', 'clause', ...highlighted(`${source.text}.`), ' ', place));
    if (bindings) caption.append(element('div', 'aside', `with ${bindings}`));
  };
  const showUpTo = (step: number) => {
    slider.valueAsNumber = step;
    groups.forEach((group, index) =>
      group.classList.toggle('later', index >= slider.valueAsNumber),
    );
    select(slider.valueAsNumber - 1);
  };
  slider.oninput = () => showUpTo(slider.valueAsNumber);
  groups.forEach((group, index) => (group.onclick = () => select(index)));

  const fitLegibly = () => {
    viewport.fit(SCALES.legible);
    if (groups[0]) viewport.seek(groups[0], true);
  };
  const enlarge = button('Enlarge', () => {
    enlarge.textContent = figure.classList.toggle('enlarged') ? 'Shrink' : 'Enlarge';
    fitLegibly();
  });
  const tools = element(
    'div',
    'tools',
    button('‹', () => showUpTo(slider.valueAsNumber - 1), 'Previous step'),
    slider,
    button('›', () => showUpTo((slider.valueAsNumber % nodes.length) + 1), 'Next step'),
    button('−', () => viewport.zoom(1 / ZOOM_STEP), 'Zoom out'),
    button('+', () => viewport.zoom(ZOOM_STEP), 'Zoom in'),
    button('Fit', () => viewport.fit()),
    enlarge,
    button('Save SVG', () => download('search-tree.svg', svg)),
  );
  const figure = element('figure', 'search-tree', tools, viewport.root, caption);
  figure.ariaLabel = 'Search tree';
  figure.onkeydown = (event) => {
    if (event.key === 'Escape' && figure.classList.contains('enlarged')) enlarge.click();
  };
  requestAnimationFrame(fitLegibly);
  return figure;
}
