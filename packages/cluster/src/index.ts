export { redisExecutor, type RedisExecutorOptions } from "./executor.js";
export type { BuiltIns, PluginModule } from "./plugins.js";
export { startWorker, type ClusterWorker, type WorkerOptions } from "./worker.js";
