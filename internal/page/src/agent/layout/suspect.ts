import type { Symptom } from "../../../generated/protocol";
import type { Area } from "../clip";
import type { Part } from "./scene";

/** A defect as a check finds it. Several with one cause become one finding. */
export interface Suspect {
  symptom: Symptom;
  subject: Part;
  other?: Part;
  cause: Part;
  /** The line or the box that is affected. */
  area: Area;
  pixels: number;
  vertical?: boolean;
  values?: string[];
}
