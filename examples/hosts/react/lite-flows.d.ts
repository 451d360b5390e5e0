import type { LiteFlowsElement, LiteFlowsEventMap, LiteFlowsProperties } from "lite-flows";
import type { ClassAttributes } from "react";

type Listeners = { [Name in keyof LiteFlowsEventMap as `on${Name}`]?: (event: LiteFlowsEventMap[Name]) => void };

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "lite-flows": LiteFlowsProperties & Listeners & ClassAttributes<LiteFlowsElement>;
    }
  }
}
