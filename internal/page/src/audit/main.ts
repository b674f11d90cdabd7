// The audit script: joins the agent of a document when an audit first needs it.
import type { AuditCalls } from "../../generated/protocol";
import { extend } from "../agent/host";
import { runAxe } from "./axe";
import { beginTabbing, endTabbing, tabStop } from "./keyboard";
import { rememberPlace, restorePlace } from "./place";
import { comeToRest, foreignSheets, readQueries } from "./queries";

extend({ rememberPlace, restorePlace, foreignSheets, readQueries, comeToRest, runAxe, beginTabbing, tabStop, endTabbing } satisfies AuditCalls);
