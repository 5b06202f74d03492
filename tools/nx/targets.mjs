// An nx plugin that makes a project of each package and of tools/. nx.json defines `source` and `toolchain`.
import path from 'node:path';

/** @import { CreateNodes, ProjectConfiguration, TargetConfiguration } from 'nx/src/devkit-exports' */

/** Tests that start the most processes, by the start of their paths. `npm run test:scenarios` runs them, and `npm test` does not. */
const SCENARIOS = [
  ...['scenarios', 'failures', 'sources', 'audit', 'operations'].map((name) => `packages/cli/test/${name}/`),
  ...['checkout/properties', 'save-work', 'stored-form'].map((name) => `packages/sandbox/test/${name}`),
  'tools/stores/test/',
  'tools/docs/test/walkthrough',
];
const SCENARIO_FILES = SCENARIOS.map((start) => (start.endsWith('/') ? `${start}**` : `${start}*`));

/** @type {CreateNodes} */
export const createNodes = [
  '{packages/*/package.json,tools/tsconfig.json}',
  (files) =>
    files.map((file) => {
      const folder = path.dirname(file);
      return [file, { projects: { [folder]: folder === 'tools' ? toolsProject() : packageProject(folder) } }];
    }),
];

/**
 * @param {string} folder
 * @returns {Partial<ProjectConfiguration>}
 */
function packageProject(folder) {
  const name = path.basename(folder);
  const lintConfig = ['{workspaceRoot}/eslint.config.js', '{workspaceRoot}/tools/lint/*'];
  const otherTests = ['tools/**', `packages/!(${name})/**`, ...SCENARIO_FILES];
  return {
    // Its tests import tools/testing. Counting that would make every package depend on all the others.
    implicitDependencies: ['!tools'],
    targets: {
      lint: cached(`eslint --max-warnings 0 ${folder}`, ['{projectRoot}/**/*', '^source', ...lintConfig]),
      typecheck: cached(`tsc -p ${folder}`, ['source', '^source']),
      test: vitest(name, excluding(otherTests)),
    },
  };
}

/** @returns {Partial<ProjectConfiguration>} Also holds the targets that cover the whole workspace. */
function toolsProject() {
  const everyFile = ['{workspaceRoot}/**/*'];
  return {
    name: 'tools',
    implicitDependencies: ['@farero/*'],
    targets: {
      build: uncached('node tools/setup/build.mjs'),
      lint: cached("eslint --max-warnings 0 --ignore-pattern 'packages/*/' .", everyFile),
      // Faster than running every project's `lint`, since it reads the types once.
      'lint-code': cached('eslint --max-warnings 0 .', everyFile),
      'lint-format': uncached('prettier --check --log-level warn .'),
      'lint-imports': uncached('depcruise --config tools/lint/import-rules.mjs -T err-long packages tools'),
      'lint-unused': uncached('knip'),
      typecheck: cached('tsc -p tools', everyFile),
      test: vitest('tools', excluding(['packages/**', ...SCENARIO_FILES])),
      // Faster than running every project's `test`, since it compiles each module once.
      'test-all': vitest('all', excluding(SCENARIO_FILES)),
      scenarios: vitest('scenarios', SCENARIOS.join(' ')),
    },
  };
}

/**
 * Selects tests by exclusion, so that a path given to `npm test` narrows the selection.
 * @param {string[]} globs
 * @returns {string}
 */
function excluding(globs) {
  return `--passWithNoTests ${globs.map((glob) => `--exclude '${glob}'`).join(' ')}`;
}

/**
 * Never cached, since a test's result also depends on the machine. CI counts the tests in the JSON reports.
 * @param {string} name
 * @param {string} selection
 * @returns {TargetConfiguration}
 */
function vitest(name, selection) {
  const report = `"\${FARERO_TEST_REPORTS:-.nx/reports}/${name}.json"`;
  return {
    ...uncached(`vitest run ${selection} --reporter=default --reporter=json --outputFile.json=${report}`),
    dependsOn: ['tools:build'],
    // `nx affected` runs the tests when one of these changes.
    inputs: ['{workspaceRoot}/tools/testing/*', '{workspaceRoot}/vitest.config.js'],
  };
}

/**
 * @param {string} command
 * @param {string[]} inputs Every file that can change the result.
 * @returns {TargetConfiguration}
 */
function cached(command, inputs) {
  return { ...uncached(command), cache: true, inputs: [...inputs, 'toolchain'], outputs: [] };
}

/**
 * @param {string} command
 * @returns {TargetConfiguration}
 */
function uncached(command) {
  // nx sets FORCE_COLOR, which would override NO_COLOR and reach the programs under test.
  return { command: `env -u FORCE_COLOR ${command}` };
}
