// The audit script: joins the agent of a document when an audit or a timing first needs it.
import type { AuditCalls, TimingCalls } from "../../generated/protocol";
import { extend } from "../agent/host";
import { runAxe } from "./axe";
import { beginTabbing, endTabbing, tabStop } from "./keyboard";
import { rememberPlace, restorePlace } from "./place";
import { comeToRest, foreignSheets, readQueries } from "./queries";
import { beginTiming, endTiming } from "./timing";

extend({ rememberPlace, restorePlace, foreignSheets, readQueries, comeToRest, runAxe, beginTabbing, tabStop, endTabbing } satisfies AuditCalls);
extend({ beginTiming, endTiming } satisfies TimingCalls);
