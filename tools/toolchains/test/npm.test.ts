import { npm } from './projects/node.ts';
import { testProject } from './support/suite.ts';

testProject(npm);
