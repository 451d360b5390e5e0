/** Safari, and every browser on an iPhone or iPad. */
export const IS_WEBKIT = navigator.vendor.startsWith("Apple");
