/** Seatbelt, the sandbox of macOS, has neither mounts nor network namespaces. */
export function hasMounts(): boolean {
  return process.platform !== 'darwin';
}
