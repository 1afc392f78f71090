import { explain, loadModel } from "boostwood";

export default {
  async fetch(request, env) {
    const model = loadModel(env[new URL(request.url).pathname.slice(1)]);
    const rows = await request.json();
    return Response.json({
      batch: [...model.predict(rows)],
      classes: model.classify(rows),
      shap: [...explain(model, rows)],
    });
  },
};
