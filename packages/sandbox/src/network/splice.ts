import type { Socket } from 'node:net';

/** Passes each socket's bytes to the other, no faster than it takes them. Either may finish sending first. */
export function splice(a: Socket, b: Socket): void {
  for (const [from, to] of [
    [a, b],
    [b, a],
  ] as const) {
    from.allowHalfOpen = true;
    from.setNoDelay().pipe(to);
    from.on('error', () => to.destroy()).on('close', () => to.destroySoon());
  }
}
