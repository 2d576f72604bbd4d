/** The gate on the page: `<vera-gate>`, `<vera-gate-settings>` and `<vera-gate-tools>`. */
import { review } from "../state/review.ts";
import "./gate.css";
import { startingOptions } from "./options.ts";
import "./panel.ts";
import "./settings.ts";
import "./tools.ts";

review.beforeStart(startingOptions);
