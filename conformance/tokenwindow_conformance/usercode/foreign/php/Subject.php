<?php

declare(strict_types=1);

namespace TokenWindowBridge;

/** What must be loaded before the user's file, and NAME once it is in. */
final class Subject
{
    /** @param array<string, mixed> $order as bridge.py writes it */
    public function __construct(public readonly array $order)
    {
    }

    public function prepare(): void
    {
        if ($this->order['standIns']) {
            class_alias(StandIn::class, 'Yethee\Tiktoken\EncoderProvider');
        }
        if ($vendor = $this->order['vendor']) {
            // Composer would run the user's real files, whose copies are about to be loaded.
            $listed = "$vendor/composer/autoload_files.php";
            foreach (is_file($listed) ? require $listed : [] as $key => $file) {
                $isCopied = isset($this->order['copies'][realpath($file)]);
                $GLOBALS['__composer_autoload_files'][$key] = $isCopied;
            }
            require "$vendor/autoload.php";
        }
        spl_autoload_register($this->loadCopy(...), prepend: true);
    }

    public function find(): object
    {
        [$name, $method] = preg_split('/::|\./', $this->order['name']) + [1 => null];
        $full = str_contains($name, '\\') ? $name : $this->order['namespace'] . "\\$name";
        return match (true) {
            $name[0] === '$' => $GLOBALS[substr($name, 1)],
            $method !== null => $full::$method(...),
            function_exists($full) => $full(...),
            default => new \ReflectionClass($full),
        };
    }

    private function loadCopy(string $class): void
    {
        if ($file = $this->order['classes'][basename(strtr($class, '\\', '/'))] ?? null) {
            require_once $file;
        }
    }
}
