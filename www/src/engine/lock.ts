/**
 * Takes a lock that the site's pages and workers share, and gives the function that releases it. Gives nothing where
 * the lock is not to be had, which is always so when the browser blocks the site's storage.
 */
export function takeLock(name: string, options: LockOptions = {}): Promise<(() => void) | undefined> {
  return new Promise<(() => void) | undefined>((resolve, reject) => {
    const hold = (lock: Lock | null): unknown =>
      lock ? new Promise<void>((release) => resolve(release)) : resolve(undefined);
    navigator.locks.request(name, options, hold).catch(reject);
  }).catch(() => undefined);
}
