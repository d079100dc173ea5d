<?php

declare(strict_types=1);

namespace TokenWindow\Adapter;

use TokenWindow\{Batches, Loader, Sampling, Windows};

$batches = static fn (array $args): array => ['batches' => [...new Batches(...named($args))]];

// Each input of this loader is its own index. With a count below 1 there is no dataset, so Batches refuses it.
$indexLoader = static function (array $args): Loader {
    new Batches($args['count'], 1);
    return loader(new Windows(range(0, $args['count']), 1, 1), $args);
};
$passes = static function (Loader $loader, int $count): array {
    $indices = static fn (array $batch): array => array_column($batch[0], 0);
    return ['passes' => array_map(static fn (): array => array_map($indices, [...$loader]), range(1, $count))];
};

return [
    'batches' => $batches,
    'pipeline' => static function (array $args): array {
        $tokens = tokenizer($args['encoding'])->encode($args['text'], 'allow');
        $windows = new Windows($tokens, $args['max_length'], $args['stride']);
        $passes = array_map('iterator_to_array', array_fill(0, $args['epochs'], loader($windows, $args)));
        return ['token_count' => \count($tokens), 'window_count' => \count($windows)]
            + columns(array_merge(...$passes));
    },
    'shards' => $batches,
    'random_starts' => static fn (array $args): array => ['batches' => [...Sampling::randomStarts(...named($args))]],
    'blocks' => static function (array $args): array {
        $windows = new Windows($args['tokens'], $args['max_length'], $args['max_length']);
        $blocks = Sampling::blockIndices(\count($windows), ...named($args, 'tokens', 'max_length'));
        return columns(array_map($windows->batch(...), [...$blocks]));
    },
    'resume' => static function (array $args) use ($indexLoader, $passes): array {
        $loader = $indexLoader($args);
        $loader->setEpoch($args['epoch'], $args['batch']);
        return $passes($loader, $args['passes']);
    },
    'checkpoint' => static function (array $args) use ($indexLoader): array {
        $loader = $indexLoader($args);
        $loader->setEpoch($args['epoch'], $args['batch']);
        foreach ($args['takes'] as $count) {
            $pass = $loader->getIterator();
            while ($pass->valid() && --$count > 0) {
                $pass->next();
            }
        }
        return ['state' => $loader->state()];
    },
    'restore' => static function (array $args) use ($indexLoader, $passes): array {
        $loader = $indexLoader($args);
        $loader->restore($args['state']);
        return $passes($loader, $args['passes']);
    },
];
