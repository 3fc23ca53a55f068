pub const BLOCK_STORAGE: &str =
    "IDBFactory.prototype.open = () => { throw new DOMException(\"\", \"SecurityError\"); }";
