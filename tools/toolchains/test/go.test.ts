import { go } from './projects/go.ts';
import { testProject } from './support/suite.ts';

testProject(go);
