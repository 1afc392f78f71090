export { logistic, softmax } from "./classification";
export { squared } from "./regression";
