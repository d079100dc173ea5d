<?php

declare(strict_types=1);

use TokenWindow\Loader;
use TokenWindow\Tokenizer;
use TokenWindow\Windows;

// Put your own batches in place of ours.
require __DIR__ . '/../../../php_port/autoload.php';

$tokens = (new Tokenizer('gpt2'))->encode(file_get_contents(__DIR__ . '/../ferry.txt'));
$batches = new Loader(new Windows($tokens, 8, 8), 2);

$file = fopen('batches.jsonl', 'w');
foreach ($batches as [$inputs, $targets]) {
    fwrite($file, json_encode(['input_ids' => $inputs, 'targets' => $targets]) . "\n");
}
fclose($file);
