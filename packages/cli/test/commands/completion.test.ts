import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';

const FILES = 'afile';

/** What is typed after `farero `, and what Tab offers. */
const CASES = {
  wor: 'worker workflows',
  'help ru': 'runs',
  '-C . plugins keys ': 'list set unset',
  '-C runs wor': 'worker workflows',
  '-C ': FILES,
  'workflows start a/b --json --max-t': '--max-tasks --max-tokens',
  'demo --sandbox ': 'auto off required',
  'demo --sandbox off --ba': '--base',
  'completion z': 'zsh',
  'plugins install ': FILES,
  'plugins install "*" ': FILES,
};

/** Each loads `../script`, and prints a line of offers for each of its arguments. */
const ASKERS = {
  // Readline, which is not at work here, offers files when the function has nothing.
  bash: `source ../script
    for typed; do
      read -ra COMP_WORDS <<<"farero $typed"
      [[ $typed == *' ' ]] && COMP_WORDS+=('')
      COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
      _farero
      echo "\${COMPREPLY[*]:-${FILES}}"
    done`,
  // It completes only on a terminal. There, Tab puts in every offer, and a stand-in prints the line.
  zsh: `print -r '
      autoload -Uz compinit && compinit -u -D && source ../script
      _all() { _main_complete; compstate[insert]=all }
      zle -C all complete-word _all && bindkey "^I" all
      farero() { print -r "GOT:\${(q)@}:END" }
      PS1=READY' >~/.zshrc
    zmodload zsh/zpty && zpty shell 'TERM=dumb zsh -d -i'
    for typed; do
      zpty -r shell shown '*READY*'
      zpty -w shell "farero $typed"$'\\t'
      zpty -r shell shown '*GOT:*:END*'
      line=(\${(z)\${\${shown##*GOT:}%%:END*}}) before=(\${(z):-\${typed}x})
      print -r -- \${line[$#before,-1]}
    done`,
  fish: `source ../script
    for typed in $argv; echo (complete -C "farero $typed"); end`,
};

for (const [shell, asker] of Object.entries(ASKERS)) {
  const mayLack = process.env.FARERO_TEST_REQUIRE_SANDBOX !== '1' && spawnSync(shell, ['--version']).error;

  test.skipIf(mayLack)(`${shell} completes commands, flags and choices, and else files`, async () => {
    const machine = createMachine();
    machine.write(FILES, '');
    machine.write('../script', (await machine.run(['completion', shell])).stdout);
    const start = shell === 'fish' ? ['--no-config', '-c', asker, '--'] : ['-c', asker, shell];
    const { stdout, stderr, failed } = await machine.launch(shell, [...start, ...Object.keys(CASES)], {
      env: { PATH: process.env.PATH },
    });
    expect({ stderr, failed }).toEqual({ stderr: '', failed: false });
    const offers = stdout.split('\n').map((line) => line.split(' ').sort().join(' '));
    expect(Object.fromEntries(Object.keys(CASES).map((typed, at) => [typed, offers[at]]))).toEqual(CASES);
  });
}
