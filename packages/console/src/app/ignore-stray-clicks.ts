/** The first click of a double click can open or close a dialog. The second must not hit what is then under the pointer. */
export function ignoreStrayClicks(root: HTMLElement): void {
  let first: EventTarget | null = null;
  const check = (event: MouseEvent): void => {
    if (event.type === 'mousedown' && event.detail === 1) first = event.target;
    if (event.detail <= 1 || event.target === first) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ['mousedown', 'click'] as const) root.addEventListener(type, check, { capture: true });
}
