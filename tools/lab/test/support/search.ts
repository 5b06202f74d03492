/** Every dummy secret has this form, such as `canary-claude-access-1`. The pattern does not match itself. */
const CANARY = 'canar[y]-[a-z-]*-[0-9]';

// It prints each secret without its start and its number, so that its output is no secret for a later search to find.
const SCRIPT = `
found() { grep -aohs '${CANARY}' "$@" | sed 's/^[a-z]*-//; s/-[0-9]$//' | sort -u | tr '\\n' ' '; }
root=$1 processes=$2
echo "environment=<$(env | found)>"
echo "files=<$(found -r -D skip "$root" $3)>"
echo "processes=<$(for process in /proc/[0-9]*; do
  case $(readlink $process/cwd) in "$processes"*) cat $process/environ $process/cmdline;; esac
done 2>/dev/null | found)>"
`;

/** Puts a script that looks for secrets in the workspace, and returns commands that run it. */
export function plantSearch(bench) {
  bench.write('search.sh', SCRIPT);
  return {
    inSandbox: `sh search.sh ${bench.root} '' '/tmp /run /dev/shm'`,
    /** It keeps to this bench's own files and processes. */
    outside: `sh search.sh ${bench.root} ${bench.root}`,
  };
}

/** The names of the secrets in the script's output, by where they were found. */
export function foundIn(output) {
  const places = [...output.matchAll(/(environment|files|processes)=<([a-z -]*)>/g)];
  return Object.fromEntries(places.map(([, place, names]) => [place, names.split(' ').filter(Boolean)]));
}

export const NOTHING = { environment: [], files: [], processes: [] };

/** The files in farero's home folder that hold a secret. */
export async function secretsKept(bench) {
  return (await bench.launch('grep', ['-rls', CANARY, bench.home])).stdout;
}
