/**
 * When the focused control leaves the page, as Pause does once it has worked, the browser drops the focus to the
 * page's top. This gives it to the nearest part that is left, from where Tab goes on. It goes to no other control,
 * since a second Enter would then press that.
 */
export function keepFocus(root: HTMLElement): void {
  let trail: HTMLElement[] = [];
  root.addEventListener('focusin', (event) => {
    trail = event.composedPath().filter((target) => target instanceof HTMLElement);
  });
  new MutationObserver(() => {
    if (trail[0]?.isConnected !== false || document.activeElement !== document.body) return;
    const nearest = trail.find((element) => element.checkVisibility());
    if (nearest === undefined) return;
    if (nearest.tabIndex < 0) nearest.tabIndex = -1;
    nearest.focus({ preventScroll: true });
  }).observe(root, { childList: true, subtree: true });
}
