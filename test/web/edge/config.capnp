using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  services = [
    (name = "main", worker = (
      modules = [(name = "worker", esModule = embed "bundle.js")],
      bindings = [(name = "bwm", data = embed "model.bwm"), (name = "xgboost", data = embed "xgboost.json")],
      compatibilityDate = "2026-01-01",
    )),
    # The worker may reach nothing.
    (name = "internet", network = (allow = [])),
  ],
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
);
