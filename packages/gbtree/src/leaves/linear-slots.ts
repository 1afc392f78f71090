import type { LinearLeaf } from "@boostwood/model";
import type { Struct, Workspace } from "@boostwood/runtime";
import { kernelModule, LinearLeafLayout, TermLayout } from "../generated/kernels.js";

/** Room in WebAssembly memory for one tree's linear leaves, by node. */
export class LinearSlots {
  readonly first: Struct<typeof LinearLeafLayout>;
  private readonly terms: Struct<typeof TermLayout>;
  private readonly maxTerms: number;

  constructor(workspace: Workspace, maxNodes: number) {
    this.maxTerms = workspace.load(kernelModule).maxTerms();
    this.first = workspace.structs(LinearLeafLayout, maxNodes);
    this.terms = workspace.structs(TermLayout, maxNodes * this.maxTerms);
    for (let node = 0; node < maxNodes; node++) this.first.at(node).set({ terms: this.term(node, 0) });
  }

  read(nodes: number): Map<number, LinearLeaf> {
    const leaves = new Map<number, LinearLeaf>();
    for (let node = 0; node < nodes; node++) {
      const count = this.first.at(node).get("termCount");
      if (count === 0) continue;
      const [features, coefficients] = [new Int32Array(count), new Float64Array(count)];
      for (let place = 0; place < count; place++) {
        const term = this.term(node, place);
        features[place] = term.get("feature");
        coefficients[place] = term.get("slope");
      }
      leaves.set(node, { constant: this.first.at(node).get("constant"), features, coefficients });
    }
    return leaves;
  }

  write(nodes: number, leaves: ReadonlyMap<number, LinearLeaf>): void {
    for (let node = 0; node < nodes; node++) {
      const leaf = leaves.get(node);
      this.first.at(node).set({ constant: leaf?.constant, termCount: leaf?.features.length });
      leaf?.features.forEach((feature, place) =>
        this.term(node, place).set({ feature, slope: leaf.coefficients[place] }),
      );
    }
  }

  private term(node: number, place: number): Struct<typeof TermLayout> {
    return this.terms.at(node * this.maxTerms + place);
  }
}
