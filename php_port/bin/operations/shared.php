<?php

declare(strict_types=1);

namespace TokenWindow\Adapter;

use TokenWindow\Dataset;
use TokenWindow\Loader;
use TokenWindow\Tokenizer;

function tokenizer(string $encoding): Tokenizer
{
    static $tokenizers = [];
    return $tokenizers[$encoding] ??= new Tokenizer($encoding);
}

/** In a request null is a wrong mode, where the library would take it for its default. */
function mode(?string $special): string
{
    return $special ?? 'null';
}

/** The arguments under PHP's names, such as maxLength for max_length, less the ones listed. */
function named(array $args, string ...$without): array
{
    $named = [];
    foreach (array_diff_key($args, array_flip($without)) as $name => $value) {
        $named[lcfirst(str_replace('_', '', ucwords($name, '_')))] = $value;
    }
    return $named;
}

/** An object's public properties under the protocol's names. */
function fields(object $result): array
{
    $fields = [];
    foreach (get_object_vars($result) as $name => $value) {
        $fields[strtolower(preg_replace('/[A-Z]/', '_$0', $name))] = $value;
    }
    return $fields;
}

function columns(iterable $pairs): array
{
    $pairs = [...$pairs];
    return ['inputs' => array_column($pairs, 0), 'targets' => array_column($pairs, 1)];
}

function loader(Dataset $dataset, array $args): Loader
{
    $settings = array_intersect_key($args, array_flip(['batch_size', 'drop_last', 'rank', 'world_size', 'pad_shards']));
    return new Loader($dataset, ...named($settings), shuffle: $args['seed'] !== null, seed: $args['seed']);
}

/** Does some work in a temporary folder. Its files are closed, since Windows cannot rename over an open one. */
function inFolder(callable $work): array
{
    mkdir($folder = sys_get_temp_dir() . '/tokenwindow-' . bin2hex(random_bytes(8)), 0700);
    try {
        return $work($folder);
    } finally {
        foreach (array_diff(scandir($folder), ['.', '..']) as $name) {
            unlink("$folder/$name");
        }
        rmdir($folder);
    }
}

function saved(string $path, string $hex): string
{
    file_put_contents($path, hex2bin($hex));
    return $path;
}
